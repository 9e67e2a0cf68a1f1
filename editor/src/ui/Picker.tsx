import * as Radix from "@radix-ui/react-popover";
import { type ComponentProps, type ReactElement, type ReactNode, useId, useState } from "react";
import { Empty, SearchField } from "./controls";
import { handleTreeKey, Tree, type TreeModel, type TreeRow } from "./Tree";

interface PickerProps<Row extends TreeRow> {
  /** What is listed, as "classes". */
  subject: string;
  search: string;
  onSearch: (text: string) => void;
  model: TreeModel<Row>;
  renderRow: (row: Row) => ReactNode;
  rowProps?: (row: Row) => ComponentProps<"div">;
  onRange?: (first: number, last: number) => void;
  flat?: boolean;
  /** For Enter in the search field, when the rows may still be on their way. By default it opens the cursor's row. */
  onSubmit?: () => void;
}

const KEYS_FOR_THE_LIST = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Enter"];

/** A tree under a search field, which keeps the focus while the arrow keys move through the tree. */
export function Picker<Row extends TreeRow>({ subject, search, onSearch, onSubmit, ...tree }: PickerProps<Row>) {
  const id = useId();
  const { model } = tree;
  return (
    <div className="picker">
      <div className="toolbar">
        <SearchField
          label={`Search ${subject}`}
          aria-controls={id}
          aria-activedescendant={model.cursor < 0 ? undefined : `${id}-${model.cursor}`}
          value={search}
          onChange={onSearch}
          onKeyDown={(event) => {
            if (event.key === "Enter" && onSubmit) {
              event.preventDefault();
              onSubmit();
            } else if (KEYS_FOR_THE_LIST.includes(event.key)) handleTreeKey(event, model);
          }}
        />
      </div>
      {model.count === 0 ? <Empty>No {subject} found</Empty> : <Tree id={id} label={subject} {...tree} />}
    </div>
  );
}

interface PopoverProps {
  label: string;
  /** The button that opens it. */
  trigger: ReactElement;
  children: (close: () => void) => ReactNode;
}

export function Popover({ label, trigger, children }: PopoverProps) {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="popup popover" aria-label={label} sideOffset={4} collisionPadding={8}>
          {children(() => setOpen(false))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
