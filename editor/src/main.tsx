import "./theme.css";
import "./ui/ui.css";
import "./shell/shell.css";
import { createRoot } from "react-dom/client";
import { Documents } from "./documents/Documents";
import { CurrentDialog } from "./ui/Dialog";
import { Notices } from "./ui/notices";

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <>
      <Documents />
      <CurrentDialog />
      <Notices />
    </>,
  );
}
