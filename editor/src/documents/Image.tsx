import type { DocumentProps } from "../state/documents";
import { Empty } from "../ui/controls";
import { imageUrl } from "../viewport/textures";

export function Image({ path }: DocumentProps) {
  const name = /^images\/(.*)\.png$/.exec(path)?.[1];
  return (
    <Empty>
      {name === undefined ? (
        "Sprites are read from images/"
      ) : (
        <img className="preview" src={imageUrl(name)} alt={path} />
      )}
    </Empty>
  );
}
