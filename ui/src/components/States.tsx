/** What is shown in place of figures. */
import { Component, type ReactNode } from "react";
import type { Loading } from "../api/figures";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export const NoSales = () => <Empty title="No sales">None match these days and filters.</Empty>;

type FailureProps = { title?: string; error: Error; retry: () => unknown };

export function Failure({ title = "Could not load this", error, retry }: FailureProps) {
  return (
    <div className="state" role="alert">
      <strong className="bad">{title}</strong>
      <p>{error.message}</p>
      <button type="button" onClick={() => retry()}>
        Try again
      </button>
    </div>
  );
}

export function Banner({ title, isMild, children }: { title: string; isMild?: boolean; children: ReactNode }) {
  return (
    <p className={`banner ${isMild ? "mild" : ""}`} role={isMild ? "note" : "alert"}>
      <strong>{title}</strong> {children}
    </p>
  );
}

/** What throws as it is drawn fails alone. React has no hook for this. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error: error instanceof Error ? error : new Error(String(error)) };
  }

  /** Other figures or filters may draw well. */
  componentDidUpdate(before: { children: ReactNode }) {
    if (this.state.error && before.children !== this.props.children) this.setState({ error: undefined });
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Failure title="Could not show this" error={error} retry={() => this.setState({ error: undefined })} />;
  }
}

// A component of its own, so that what `draw` throws is inside the boundary.
const Drawn = ({ draw }: { draw: () => ReactNode }) => draw();

type LoadedProps<Data> = { from: Loading<Data>; className?: string; children: (data: Data) => ReactNode };

export function Loaded<Data>({ from, className = "", children }: LoadedProps<Data>) {
  if (from.error) return <Failure error={from.error} retry={from.refetch} />;
  const { data } = from;
  if (data === undefined) return <div className="skeleton" role="img" aria-busy="true" aria-label="Loading" />;
  return (
    <div className={`loaded ${className}`} aria-busy={from.isOutdated}>
      <Boundary>
        <Drawn draw={() => children(data)} />
      </Boundary>
    </div>
  );
}
