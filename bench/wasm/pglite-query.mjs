// PostgreSQL, as 9 MB of WebAssembly, starts, stores rows and sums them.
import { PGlite } from '@electric-sql/pglite';

const db = new PGlite();
await db.exec("create table t (k text, n int); insert into t values ('a', 1), ('a', 2), ('b', 5)");
const { rows } = await db.query('select k, sum(n)::int as n from t where n > $1 group by k order by k', [0]);
console.log(JSON.stringify(rows));
await db.close();
