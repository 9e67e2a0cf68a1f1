import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { Button, IconButton } from "./controls";

const useDialog = create<{ dialog: ReactNode }>(() => ({ dialog: null }));

/** Shows an element that renders a `Dialog`, in place of any other. */
export function openDialog(dialog: ReactNode): void {
  useDialog.setState({ dialog });
}

export function closeDialog(): void {
  openDialog(null);
}

export function CurrentDialog() {
  return useDialog().dialog;
}

interface DialogProps {
  title: string;
  width?: number;
  buttons: ReactNode;
  onSubmit?: () => void;
  onCancel?: () => void;
  children: ReactNode;
}

export function Dialog({ title, width = 440, buttons, onSubmit, onCancel = closeDialog, children }: DialogProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onCancel}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="popup dialog"
          style={{ width }}
          aria-describedby={undefined}
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
          }}
        >
          <header>
            <Radix.Title className="ellipsis">{title}</Radix.Title>
            <IconButton icon={X} label="Close dialog" tabIndex={-1} onClick={onCancel} />
          </header>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              onSubmit?.();
            }}
          >
            <div className="dialog-body">{children}</div>
            <footer>{buttons}</footer>
          </form>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Asks a question. The last choice is the usual one. Gives null if the user cancels. */
export function ask<const Choice extends string>(
  title: string,
  text: string,
  choices: Choice[],
): Promise<Choice | null> {
  return new Promise((resolve) => {
    const answer = (choice: Choice | null) => () => {
      closeDialog();
      resolve(choice);
    };
    const buttons = (
      <>
        <Button onClick={answer(null)}>Cancel</Button>
        {choices.map((choice) => (
          <Button key={choice} primary={choice === choices.at(-1)} onClick={answer(choice)}>
            {choice}
          </Button>
        ))}
      </>
    );
    openDialog(
      <Dialog title={title} buttons={buttons} onCancel={answer(null)}>
        <p>{text}</p>
      </Dialog>,
    );
  });
}
