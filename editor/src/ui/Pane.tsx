import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button, Empty } from "./controls";
import { describeFailure } from "./notices";

/** Keeps a fault in one panel from blanking the page. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: string }> {
  state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: describeFailure(error) };
  }

  componentDidCatch(error: unknown) {
    reportError(error);
  }

  render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <Empty icon={CircleAlert}>
        This cannot be shown: {this.state.failure}
        <Button onClick={() => this.setState({ failure: undefined })}>Try Again</Button>
      </Empty>
    );
  }
}

export function Pane({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }) {
  return (
    <section className="panel" aria-label={title}>
      <header className="panel-header">
        <h2 className="tab" data-state="active">
          {title}
        </h2>
        <span className="spacer" />
        {tools}
      </header>
      <div className="panel-body">
        <Boundary>{children}</Boundary>
      </div>
    </section>
  );
}

/** Moves the focus to the main control of the next panel, or of the previous one. */
export function focusNextPanel(step: 1 | -1): void {
  const isShown = (element: Element) => element.checkVisibility();
  const panels = Array.from(document.querySelectorAll("section.panel")).filter(isShown);
  const current = panels.findIndex((panel) => panel.contains(document.activeElement));
  for (let distance = 1; distance <= panels.length; distance++) {
    const panel = panels.at((Math.max(current, -Math.max(step, 0)) + step * distance) % panels.length);
    const find = (selector: string) => Array.from(panel?.querySelectorAll<HTMLElement>(selector) ?? []).find(isShown);
    const control = find(".panel-body [tabindex='0']") ?? find("input:enabled, button:enabled");
    control?.focus();
    if (control) return;
  }
}
