import { Boxes, FileCode, Folder, FolderOpen, Layers, Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { dragSource } from "../state/dragging";
import { useEditor } from "../state/editor";
import { baseName, iconOfFile, openFile, templateName } from "../state/files";
import { IconButton, SearchField } from "../ui/controls";
import { ContextMenu, DropdownMenu } from "../ui/menus";
import { type Branch, type OutlineRow, useOutline } from "../ui/outline";
import { Pane } from "../ui/Pane";
import { Tree } from "../ui/Tree";
import { includesText } from "./classes";
import { openNewScene, openNewTemplate } from "./NewScene";
import { openNewScript } from "./NewScript";

interface Entry {
  path: string;
  isFolder: boolean;
}

function branchesOf(files: string[]): Branch<Entry>[] {
  const branches = new Map<string, Branch<Entry>>();
  const add = (path: string, isFolder: boolean) => {
    const parent = path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : null;
    branches.set(path, { key: path, parent, item: { path, isFolder } });
    if (parent !== null && !branches.has(parent)) add(parent, true);
  };
  for (const file of files) add(file, false);
  const byName = new Intl.Collator("en", { numeric: true });
  return [...branches.values()].sort(
    (a, b) => Number(b.item.isFolder) - Number(a.item.isFolder) || byName.compare(a.key, b.key),
  );
}

export function Project() {
  const files = useEditor((editor) => editor.files);
  const classes = useEditor((editor) => editor.classes);
  const problems = useEditor((editor) => editor.problems);
  const [search, setSearch] = useState("");
  const [selected, setSelected] = useState<string>();
  const branches = useMemo(() => branchesOf(files), [files]);
  const matches = ({ path }: Entry) => includesText(path, search);
  const { model, openAll } = useOutline(branches, matches, { key: selected, set: setSelected });

  const open = (row: OutlineRow<Entry>) => (row.item.isFolder ? model.toggle?.(row) : openFile(row.key));
  const creations = () => {
    const branch = branches.find(({ key }) => key === selected);
    const folder = /^scripts\/(.*)/.exec((branch?.item.isFolder ? branch.key : branch?.parent) ?? "")?.[1];
    return [
      { label: "New Script…", icon: FileCode, run: () => openNewScript(folder) },
      { label: "New Scene…", icon: Layers, run: openNewScene },
      { label: "New Template…", icon: Boxes, run: openNewTemplate },
    ];
  };
  const commands = () => {
    const row = model.rowAt(model.cursor);
    return [{ label: "Open", icon: FolderOpen, disabled: !row, run: () => row && open(row) }, ...creations()];
  };
  const rowProps = ({ key }: OutlineRow<Entry>) => {
    const className = classes.find(({ source, isAttachable }) => isAttachable && source?.file === key)?.name;
    const template = templateName(key);
    return { "aria-label": baseName(key), ...((className ?? template) && dragSource(() => ({ className, template }))) };
  };
  const renderRow = ({ key, item, expanded }: OutlineRow<Entry>) => {
    const Icon = item.isFolder ? (expanded ? FolderOpen : Folder) : iconOfFile(key);
    const hasError = problems.some(({ file, severity }) => file === key && severity === "error");
    return (
      <>
        <Icon className={item.isFolder ? "folder-icon" : "entity-icon"} />
        <span className={hasError ? "ellipsis has-error" : "ellipsis"}>{baseName(key)}</span>
      </>
    );
  };
  return (
    <Pane title="Project">
      <div className="toolbar">
        <DropdownMenu entries={creations}>
          <IconButton icon={Plus} label="New File" />
        </DropdownMenu>
        <SearchField
          label="Search files"
          value={search}
          onChange={(text) => {
            setSearch(text);
            openAll();
          }}
        />
      </div>
      <ContextMenu entries={commands}>
        <Tree label="Project files" model={{ ...model, open }} renderRow={renderRow} rowProps={rowProps} />
      </ContextMenu>
    </Pane>
  );
}
