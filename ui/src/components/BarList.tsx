import { percent } from "../format";
import { Named } from "./Table";

export type Bar = { name: string; detail?: string; value: number; share?: number | null };

/** A ranking. It is text with bars under it, and not a canvas, so that long names wrap and can be copied. */
export function BarList({ bars, format }: { bars: Bar[]; format: (value: number) => string }) {
  const longest = Math.max(...bars.map(({ value }) => value), Number.MIN_VALUE);
  return (
    <ol className="bars">
      {bars.map(({ name, detail, value, share }) => (
        <li key={`${name} ${detail} ${value}`}>
          <span className="bar-name">
            <Named name={name} detail={detail} />
          </span>
          <span className="number">{format(value)}</span>
          {share !== undefined && <span className="number bar-share">{percent(share)}</span>}
          <span className="track">
            <span style={{ width: `${(Math.max(value, 0) / longest) * 100}%` }} />
          </span>
        </li>
      ))}
    </ol>
  );
}
