// The spellings of dates that V8 accepts or refuses. Each has a zone, or is compared in local time.
const zoned = `2020|2020-02|2020-02-30|2020-02-32|2020-13-01|+002020-01-05|2020-01-05T10:20Z|2020-01-05T10:20:30.1Z
2020-01-05T10:20:30.123456789+01:00|2020-01-05t10:20:30-0130|2020-01-05T24:00:00Z|2020-01-05T24:00:01Z|2020-01-05T10Z|2020-01-05T10:20:30+01
2020-01-05 10:20:30 +0100|2020-01-05 10:20:30.5+01|Sun, 05 Jan 2020 10:20:30 GMT|Sunday, 05-Jan-20 10:20:30 GMT|5 January 2020 10:20 PM EST
Sun Jan 05 2020 10:20:30 GMT+0530 (India Standard Time)|Jan 5 2020 12:00 am UTC|Jan 5 2020 13:00 pm UTC|1/5/2020 10:20 UTC-8|Jan 5 2020 10:20 +05:30
Jan 5 2020 foo|foo|2020-01-05T10:20:30Zx|10:20|Jan 5 2020 25:00 UTC|275760-09-13 UTC|275760-09-14 UTC|1 2 3 4|`;
for (const text of zoned.split(/[|\n]/)) console.log(text, '=>', String(Date.parse(text)));

const local = '2020-01-05T10:20|2020-1-5|2020/01/05 10:20:30|1/5/99|1/5/49|Jan 2020|May 5|week 1|December 17, 1995 03:24:00|5.1.2020|Sun Jan  5 10:20:30 2020';
for (const text of local.split('|')) {
  const date = new Date(text);
  console.log(text, '=>', [date.getFullYear(), date.getMonth(), date.getDate(), date.getHours(), date.getMinutes()].join());
}
const now = new Date(2020, 6, 5, 10, 20, 30);
console.log(Date.parse(now.toString()) === now.getTime(), /^Sun Jul 05 2020 10:20:30 GMT[+-]\d{4} \(.+\)$/.test(now.toString()));
