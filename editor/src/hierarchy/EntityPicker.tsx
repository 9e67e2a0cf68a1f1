import { Box } from "lucide-react";
import { useState } from "react";
import type { EntityId } from "../protocol";
import { attempt } from "../ui/notices";
import { Picker } from "../ui/Picker";
import { fetchRows, summaryOf, useEntityRows } from "./rows";

interface EntityPickerProps {
  scene: string;
  /** The type of the reference. */
  accepts: string;
  onPick: (entity: EntityId) => void;
}

export function EntityPicker({ scene, accepts, onPick }: EntityPickerProps) {
  const [search, setSearch] = useState("");
  const [cursor, setCursor] = useState(0);
  const listing = { scene, accepts, expanded: [], search: search || undefined };
  const { count, rowAt, onRange } = useEntityRows(listing);
  // The rows on the screen may be those of the search before the last key.
  const pickAtCursor = async () => {
    const [row] = await fetchRows(listing, cursor, cursor);
    if (row) onPick(row.id);
  };
  return (
    <Picker
      flat
      subject="entities"
      search={search}
      onSearch={(text) => {
        setSearch(text);
        setCursor(0);
      }}
      model={{ count, rowAt, cursor, moveTo: setCursor, open: (row) => onPick(row.id) }}
      onSubmit={() => attempt(pickAtCursor())}
      onRange={onRange}
      rowProps={(row) => ({ "aria-label": row.name, onClick: () => onPick(row.id), onDoubleClick: undefined })}
      renderRow={(row) => (
        <>
          <Box className="entity-icon" />
          <span className="ellipsis">{row.name}</span>
          <span className="row-detail">{summaryOf(row)}</span>
        </>
      )}
    />
  );
}
