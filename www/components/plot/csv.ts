import { core } from "../../engine";
import { downloadFile } from "../../lib/download";

/** Downloads a table whose first row is its header. */
export async function saveCsv(name: string, rows: (string | number)[][]): Promise<void> {
  downloadFile(`${name}.csv`, await core.formatCsv(rows.flat().map(String), rows[0].length), "text/csv");
}
