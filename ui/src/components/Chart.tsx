import {
  BarController,
  BarElement,
  CategoryScale,
  type ChartDataset,
  Chart as ChartJs,
  type ChartOptions,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { useTheme } from "../state/theme";

ChartJs.register(
  BarController,
  BarElement,
  LineController,
  LineElement,
  PointElement,
  CategoryScale,
  LinearScale,
  Tooltip,
);
ChartJs.defaults.font.family = '"Inter Variable", system-ui, sans-serif';

export type Series = {
  name: string;
  values: (number | null)[];
  colour: "accent" | "second" | "warm" | "faint";
  isLine?: boolean;
  /** For each bar, whether to draw it paler. */
  pale?: boolean[];
  /** For each point, what to call it in place of `name`. */
  names?: string[];
};

type Props = {
  description: string;
  labels: string[];
  /** Longer labels, for the tooltip. */
  titles?: string[];
  series: Series[];
  format: (value: number) => string;
  axisFormat: (value: number) => string;
  isStacked?: boolean;
  isTall?: boolean;
};

// A canvas cannot use CSS variables, so the theme's colours are looked up as it is drawn.
const colour = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function dataset({
  name,
  values,
  colour: tone,
  isLine,
  pale,
}: Series): ChartDataset<"bar" | "line", (number | null)[]> {
  const solid = colour(tone);
  const shared = { label: name, data: values, borderColor: solid, backgroundColor: solid };
  if (isLine) {
    const pointRadius = values.filter((value) => value !== null).length > 1 ? 0 : 3;
    return { ...shared, type: "line", order: -1, borderWidth: 2, pointRadius, borderJoinStyle: "round" };
  }
  const backgroundColor = values.map((_, index) => (pale?.[index] ? `${solid}66` : solid));
  return { ...shared, type: "bar", backgroundColor, borderRadius: 3, maxBarThickness: 44, categoryPercentage: 0.86 };
}

function said({ series, format }: Props, which: number, point: number) {
  const { name, names, values } = series[which] as Series;
  return `${names?.[point] ?? name}: ${format(Number(values[point]))}`;
}

function options(props: Props): ChartOptions<"bar" | "line"> {
  const { labels, titles, axisFormat, isStacked } = props;
  const ticks = { color: colour("muted") };
  return {
    maintainAspectRatio: false,
    animation: false,
    interaction: { mode: "index", intersect: false },
    scales: {
      x: {
        stacked: isStacked,
        grid: { display: false },
        border: { display: false },
        ticks: { ...ticks, maxRotation: 0, autoSkipPadding: labels.length > 7 ? 14 : 0 },
      },
      y: {
        stacked: isStacked,
        beginAtZero: true,
        border: { display: false },
        grid: { color: ({ tick }) => colour(tick?.value === 0 ? "faint" : "line"), drawTicks: false },
        ticks: { ...ticks, padding: 8, maxTicksLimit: 7, callback: (value) => axisFormat(Number(value)) },
      },
    },
    plugins: {
      tooltip: {
        padding: 10,
        boxPadding: 4,
        filter: ({ raw }) => raw !== null,
        callbacks: {
          title: ([item]) => item && (titles?.[item.dataIndex] ?? item.label),
          label: ({ datasetIndex, dataIndex }) => said(props, datasetIndex, dataIndex),
        },
      },
    },
  };
}

export function Chart(props: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<ChartJs<"bar" | "line", (number | null)[], string>>(null);
  // The point that the keyboard is on.
  const [point, setPoint] = useState<number>();
  const last = props.labels.length - 1;
  const here =
    point === undefined ? [] : props.series.flatMap(({ values }, which) => (values[point] == null ? [] : which));
  function move(event: KeyboardEvent) {
    const to = { ArrowLeft: (point ?? last) - 1, ArrowRight: (point ?? last) + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setPoint(Math.max(0, Math.min(last, to)));
  }
  useTheme();
  useEffect(() => {
    if (!canvas.current) return;
    const made = new ChartJs<"bar" | "line", (number | null)[], string>(canvas.current, {
      type: "bar",
      data: { datasets: [] },
    });
    chart.current = made;
    return () => made.destroy();
  }, []);
  // After every render: new figures and a new theme both need it, and drawing is quick.
  useEffect(() => {
    if (!chart.current) return;
    chart.current.data = { labels: props.labels, datasets: props.series.map(dataset) };
    chart.current.options = options(props);
    chart.current.update();
    const active = here.map((datasetIndex) => ({ datasetIndex, index: point ?? 0 }));
    chart.current.tooltip?.setActiveElements(active, { x: 0, y: 0 });
    chart.current.draw();
  });

  return (
    <figure className={`chart ${props.isTall ? "tall" : ""}`}>
      <div>
        <canvas
          ref={canvas}
          role="img"
          aria-label={props.description}
          tabIndex={0}
          onFocus={(event) => event.target.matches(":focus-visible") && setPoint(last)}
          onBlur={() => setPoint(undefined)}
          onKeyDown={move}
        />
        <span className="unseen" aria-live="polite">
          {point !== undefined &&
            [(props.titles ?? props.labels)[point], ...here.map((which) => said(props, which, point))].join(". ")}
        </span>
      </div>
      {props.series.length > 1 && (
        <figcaption className="legend">
          {props.series.map(({ name, colour, isLine }) => (
            <span key={name}>
              <i className={isLine ? "line" : ""} style={{ background: `var(--${colour})` }} />
              {name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
