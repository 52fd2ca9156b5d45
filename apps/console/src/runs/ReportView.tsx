import { useReport } from "../api/runs";
import { isOver, type Counters, type Report, type Run } from "../api/types";
import { count, counted, duration, figure, percent, rate } from "../format";
import { Facts } from "../ui/Facts";
import { Name } from "../ui/Name";
import { TimeBar } from "./TimeBar";

const noticeableGain = 1.05;

function sharesOf({ busy, blocked }: Counters, allTime: number) {
  const whole = Math.max(allTime, busy + blocked) || 1;
  return { busy: busy / whole, idle: 1 - (busy + blocked) / whole, blocked: blocked / whole };
}

function Finding({ report, hosts }: { report: Report; hosts: string[] }) {
  const gain = report.gain_from_another_rank;
  return (
    <p className="callout neutral">
      The bottleneck is <strong>{report.stages[report.bottleneck]?.name}</strong>. One more host
      would {gain < noticeableGain ? "not help" : `make the run ${figure(gain)} times as fast`}.
      {report.slow_ranks?.map(({ rank, factor }) => (
        <span key={rank}>
          {" "}
          <strong>{hosts[rank]}</strong> took {figure(factor)} times as long as it should.
        </span>
      ))}
    </p>
  );
}

function Loaded({ run: { id, hosts } }: { run: Run }) {
  const { data: report, error } = useReport(id);
  if (!report) return <p className="soft padded">{error?.message}</p>;
  const facts = {
    Items: count(report.items),
    Time: duration(report.all_time),
    Rate: rate(report.items / (report.all_time || 1)),
    "First item": duration(report.first_item_time),
    Speedup: figure(report.speedup),
    Efficiency: percent(report.efficiency),
  };
  return (
    <div className="report padded">
      <Facts facts={facts} />
      <Finding report={report} hosts={hosts} />
      <ul>
        {report.stages.flatMap(({ name, shares }, index) =>
          shares.map((share) => (
            <li key={`${index} ${share.rank}`}>
              <span className="lines">
                <Name>{name}</Name>
                <small>
                  {counted(share.items, "item")} on {hosts[share.rank]}
                </small>
              </span>
              <TimeBar shares={sharesOf(share, report.all_time)} />
            </li>
          )),
        )}
      </ul>
    </div>
  );
}

export function ReportView({ run }: { run: Run }) {
  if (run.has_report) return <Loaded run={run} />;
  return (
    <p className="soft padded">
      {isOver(run) ? "This run ended without a report." : "The report comes when the run ends."}
    </p>
  );
}
