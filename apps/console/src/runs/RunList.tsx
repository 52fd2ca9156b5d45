import { useRuns } from "../api/runs";
import { dateAndTime } from "../format";
import { hrefOf } from "../shell/route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Name } from "../ui/Name";

export function RunList({ current }: { current?: number }) {
  const { data: runs = [], hasNextPage, fetchNextPage } = useRuns();
  return (
    <nav className="sidebar run-list" aria-label="Runs">
      <h2>Runs</h2>
      <ul>
        {runs.map(({ id, name, state, submitted }) => (
          <li key={id}>
            <a href={hrefOf({ page: "runs", run: id })} aria-current={id === current}>
              <Name>{name}</Name>
              <Badge state={state} />
              <small>
                #{id} · {dateAndTime(submitted)}
              </small>
            </a>
          </li>
        ))}
      </ul>
      {hasNextPage && <Button onClick={() => void fetchNextPage()}>Show older runs</Button>}
    </nav>
  );
}
