/** The server's advice puts the names of settings between backticks. */
export function Remedy({ text }: { text: string }) {
  return [...text.matchAll(/`([^`]+)`|[^`]+|`/g)].map((part) =>
    part[1] ? <code key={part.index}>{part[1]}</code> : part[0],
  );
}
