// pg logging in to PostgreSQL with a client certificate, and being refused without one.
const fs = require('node:fs');
const { Client } = require('pg');

const [ca, cert, key] = ['PGSSLROOTCERT', 'PGSSLCERT', 'PGSSLKEY'].map((name) => fs.readFileSync(process.env[name]));

async function query(settings, text) {
  const client = new Client(settings);
  await client.connect();
  const { rows } = await client.query(text);
  await client.end();
  return rows;
}

(async () => {
  await query({ ssl: { ca } }, 'create role visitor login');
  const whoAmI = 'select current_user, client_dn from pg_stat_ssl where pid = pg_backend_pid()';
  console.log(await query({ user: 'visitor', ssl: { ca, cert, key } }, whoAmI));
  console.log(await query({ user: 'visitor', ssl: { ca } }, whoAmI).catch((error) => error.message));
})();
