// SQL's local time follows process.env.TZ.
const { DatabaseSync } = require('node:sqlite');

const query = new DatabaseSync(':memory:').prepare(
  "SELECT datetime(:time, 'localtime') AS local, datetime(:time, 'utc') AS utc",
);
for (const zone of ['Asia/Kathmandu', 'America/New_York', 'UTC']) {
  process.env.TZ = zone;
  for (const time of ['2024-01-01 02:00', '2024-07-01 23:30', '1999-12-31 23:59']) {
    console.log(zone, time, { ...query.get({ time }) });
  }
}
