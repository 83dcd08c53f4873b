export function Definitions({ terms }: { terms: Record<string, string> }) {
  return (
    <details className="definitions">
      <summary>What these figures mean</summary>
      <dl>
        {Object.entries(terms).map(([term, meaning]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
