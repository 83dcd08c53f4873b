import { type ReactNode, useId } from "react";
import { change } from "../format";
import { Icon } from "./Icon";

type Props = {
  label: string;
  value: number | null;
  format: (value: number | null) => string;
  /** In the period before. */
  before?: number | null;
  isShare?: boolean;
  lessIsBetter?: boolean;
  note?: ReactNode;
};

export function Stat({ label, value, format, before, isShare, lessIsBetter = false, note }: Props) {
  const id = useId();
  const moved = change(value, before, isShare);
  return (
    <section className="card stat" aria-labelledby={id}>
      <h2 id={id}>{label}</h2>
      <p className="stat-value">{format(value)}</p>
      {moved && (
        <p className="stat-note">
          <span className={`change ${moved.sign === 0 ? "" : moved.sign < 0 === lessIsBetter ? "good" : "bad"}`}>
            {moved.sign !== 0 && <Icon name={moved.sign > 0 ? "up" : "down"} />}
            <span className="unseen">{["Down", "Level,", "Up"][moved.sign + 1]} </span>
            {moved.text}
          </span>{" "}
          <span className="number">from {format(before ?? null)}</span>
        </p>
      )}
      {note && <p className="stat-note">{note}</p>}
    </section>
  );
}
