import * as Tabs from "@radix-ui/react-tabs";
import { Suspense } from "react";
import { editors } from "./editors";
import { openDocument, useDocuments } from "./store";

export function Documents() {
  const { open, active } = useDocuments();
  return (
    <Tabs.Root className="panel" value={active ?? ""} onValueChange={(path) => openDocument(path)}>
      <Tabs.List className="tabs" aria-label="Documents">
        {open.map(({ path }) => (
          <Tabs.Trigger key={path} value={path} className="tab">
            {path}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {open.map(({ path, place }) => {
        const View = editors.find(({ suffix }) => path.endsWith(suffix))?.view;
        return (
          <Tabs.Content key={path} value={path} className="panel-body" forceMount hidden={path !== active}>
            <Suspense>{View && <View path={path} place={place} active={path === active} />}</Suspense>
          </Tabs.Content>
        );
      })}
    </Tabs.Root>
  );
}
