import "./theme.css";
import "./ui/ui.css";
import "./shell/shell.css";
import "./shell/panels.css";
import "./inspector/inspector.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { connect } from "./state/connect";
import { attempt } from "./ui/notices";

attempt(connect());
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
