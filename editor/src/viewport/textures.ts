import { create } from "zustand";
import { call } from "../api";

const MOST_TINTS = 256;
const WHITE = 0xffffff;

/** Goes up when an image has arrived, and what was drawn without it must be drawn again. */
export const useTextureVersion = create(() => 0);

const images = new Map<string, ImageBitmap | undefined>();
const tints = new Map<string, OffscreenCanvas>();

async function loadFont(): Promise<ImageBitmap> {
  const { rows } = await call("view.font", {});
  const pixels = new ImageData(rows[0]?.length ?? 1, rows.length);
  Array.from(rows.join("")).forEach((dot, index) => pixels.data.fill(dot === "#" ? 255 : 0, index * 4, index * 4 + 4));
  return createImageBitmap(pixels);
}

export function imageUrl(name: string): string {
  return `images/${name.split("/").map(encodeURIComponent).join("/")}`;
}

async function loadImage(name: string): Promise<ImageBitmap> {
  const response = await fetch(imageUrl(name), { cache: "no-cache" });
  return createImageBitmap(await response.blob());
}

function load(name: string): void {
  const loaded = (image: ImageBitmap) => {
    images.set(name, image);
    tints.clear();
    useTextureVersion.setState((version) => version + 1, true);
  };
  // The server reports an image that cannot be read.
  (name === "" ? loadFont() : loadImage(name)).then(loaded, () => undefined);
}

/** For when the project's files have changed. */
export function reloadTextures(): void {
  for (const name of images.keys()) load(name);
}

function tint(image: ImageBitmap, rgb: number): OffscreenCanvas {
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext("2d");
  if (!context) return canvas;
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const factors = [rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255];
  pixels.data.set(pixels.data.map((channel, index) => (channel * (factors[index % 4] ?? 0)) / 255));
  context.putImageData(pixels, 0, 0);
  return canvas;
}

/** The image multiplied by 0xRRGGBB, or undefined until it has arrived. */
export function findTexture(name: string, rgb: number): CanvasImageSource | undefined {
  if (!images.has(name)) {
    images.set(name, undefined);
    load(name);
  }
  const image = images.get(name);
  if (!image || rgb === WHITE) return image;
  if (tints.size > MOST_TINTS) tints.clear();
  const key = `${rgb} ${name}`;
  const tinted = tints.get(key) ?? tint(image, rgb);
  tints.set(key, tinted);
  return tinted;
}
