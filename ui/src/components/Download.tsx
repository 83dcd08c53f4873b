import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { downloadCsv, type Parameters } from "../api/client";

type Props = { csv: [string, Parameters]; label: string; children: ReactNode };

/** A count that leads to its rows. */
export function Download({ csv, label, children }: Props) {
  const download = useMutation({ mutationFn: () => downloadCsv(...csv) });
  const title = `Download CSV: ${label}`;
  return (
    <>
      <button type="button" className="link" title={title} aria-label={title} onClick={() => download.mutate()}>
        {children}
      </button>
      {download.error && (
        <span className="bad detail below" role="alert">
          The download failed. {download.error.message}
        </span>
      )}
    </>
  );
}
