import { useState } from "react";
import { Callout } from "./controls";
import { describeFailure } from "./notices";

/** Runs a dialog's work once at a time, and keeps its failure for the dialog to show. */
export function useSubmission() {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const submit = (work: () => Promise<unknown>) => {
    if (isBusy) return;
    setBusy(true);
    setFailure(undefined);
    work()
      .catch((reason: unknown) => setFailure(describeFailure(reason)))
      .finally(() => setBusy(false));
  };
  const alert = failure !== undefined && (
    <Callout tone="error" role="alert">
      {failure}
    </Callout>
  );
  return { isBusy, submit, alert };
}
