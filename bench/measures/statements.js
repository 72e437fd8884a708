// A month's statement is matched with as many movements, while payments go on.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beside, missesOf, watched } from "../lib/beside.js";
import { DIALECTS } from "../lib/history.js";
import { withScope } from "../lib/scope.js";
import { csvOf, xlsxOf } from "../lib/sheets.js";
import { openShop } from "../lib/shop.js";

const START_MS = Date.parse("2025-01-01T00:00:00+01:00");
const MONTH_MS = 30 * 86_400_000;
const HOUR_MS = 3_600_000;
const PAYOUT_MS = 2 * 86_400_000;

const spacingOf = (count) => Math.floor(MONTH_MS / count);

/** The nth movement is the nth row of `statementOf`. */
async function addJournal(engine, database, count) {
  const { numbers, hex, afterwards } = DIALECTS[engine];
  const time = `((${START_MS} + n * ${spacingOf(count)}) * 1000)`;
  const digits = `${hex(time, 16)} || ${hex("n", 16)}`;
  const [{ app, environment }] = await database.query("SELECT app, environment FROM server_keys");
  await database.query(`
    INSERT INTO pay_movements (app, environment, id, kind, amount, currency, at, payment_id, reference, attempt_id, order_number, approval_code, set_aside, internal)
    SELECT '${app}', '${environment}', 'mov_' || ${digits}, 'payment', (5000 + n % 90 * 100) * 100, 'DZD', ${time}, 'pay_' || ${digits},
      'past-' || n, 'att_' || ${digits}, 'K' || (100000000 + n), '' || (100000 + n), FALSE, FALSE
    FROM ${numbers(count)} AS numbers`);
  for (const statement of afterwards) await database.query(statement);
}

function statementOf(count) {
  const row = (_, index) => {
    const n = index + 1;
    const day = new Date(START_MS + n * spacingOf(count) + HOUR_MS + PAYOUT_MS).toISOString().slice(0, 10);
    const [number, amount, way] = [`K${100_000_000 + n}`, 5000 + (n % 90) * 100, n % 3];
    const label = `PAIEMENT CIB ${way === 0 ? number : "INTERNET"} 628058******${1000 + (n % 9000)}`;
    return [day, label, way === 1 ? number : "", way === 2 ? 100_000 + n : "", amount, amount / 50];
  };
  return [["Date", "Libellé", "N° commande", "Autorisation", "Montant", "Commission"], ...Array.from({ length: count }, row)];
}

export async function statements(scope, { rows }) {
  const [count, figures, misses] = [Number(rows), {}, []];
  // With only dates and amounts, rows have many candidates, and both sides are left over.
  const ambiguous = (sheet) => csvOf(sheet.map(([day, , , , amount]) => [day, amount]));
  for (const [format, write] of Object.entries({ csv: csvOf, xlsx: xlsxOf, ambiguous })) {
    const file = join(scope.folder, `statement.${format}`);
    writeFileSync(file, write(statementOf(count)));
    const run = (figures[format] = await withScope(scope.engine, async (own) => {
      const shop = await openShop(own);
      await addJournal(own.engine, shop.database, count);
      return beside(shop, async () => {
        const { printed, peak_mib } = await watched(shop, ["statements", "import", file]);
        return { matched: printed.matched, peak_mib };
      });
    }));
    if (write !== ambiguous && run.matched !== count) misses.push(`${format} matched ${run.matched} rows`);
    misses.push(...missesOf(format, run));
  }
  if (misses.length) process.exitCode = 1;
  return { ...figures, misses };
}
