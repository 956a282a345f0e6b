import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Prose } from "../prose.tsx";

export function Paragraph({ text }: { text: string }): JSX.Element {
  return (
    <p>
      <Prose text={text} />
    </p>
  );
}

/** Names, each with its meaning. */
export function Terms({ rows }: { rows: [name: string, meaning: Child][] }): JSX.Element {
  return (
    <table>
      <tbody>
        {rows.map(([name, meaning]) => (
          <tr>
            <th scope="row">
              <code>{name}</code>
            </th>
            <td>{typeof meaning === "string" ? <Prose text={meaning} /> : meaning}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
