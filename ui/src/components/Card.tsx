import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { downloadCsv, type Parameters } from "../api/client";
import { Icon } from "./Icon";
import { Boundary } from "./States";

type Props = {
  title: string;
  note?: ReactNode;
  /** Of twelve columns. */
  width: 4 | 5 | 6 | 7 | 8 | 12;
  /** The view to download, and its filters. */
  csv?: [string, Parameters];
  controls?: ReactNode;
  children: ReactNode;
};

export function Card({ title, note, width, csv, controls, children }: Props) {
  const id = useId();
  const download = useMutation({ mutationFn: (what: [string, Parameters]) => downloadCsv(...what) });
  return (
    <section className={`card span-${width}`} aria-labelledby={id}>
      <header>
        <div className="card-title">
          <h2 id={id}>{title}</h2>
          {note && <p>{note}</p>}
        </div>
        {controls && (
          <div className="card-controls">
            <Boundary>{controls}</Boundary>
          </div>
        )}
        {csv && (
          <button
            type="button"
            className="quiet small"
            aria-label={`Download CSV: ${title}`}
            aria-busy={download.isPending}
            onClick={() => download.isPending || download.mutate(csv)}
          >
            <Icon name="download" />
            CSV
          </button>
        )}
      </header>
      {download.error && (
        <p className="bad" role="alert">
          The download failed. {download.error.message}
        </p>
      )}
      <Boundary>{children}</Boundary>
    </section>
  );
}
