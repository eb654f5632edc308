// What each form of TZ means to Date and to Intl.
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');

function show(label, value) {
  process.env.TZ = value;
  const [winter, summer] = [new Date(Date.UTC(2024, 0, 15)), new Date(Date.UTC(2024, 6, 15))];
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  console.log(JSON.stringify(label), timeZone, winter.getTimezoneOffset(), summer.toTimeString());
  console.log(' ', summer.toLocaleString('en', { timeZoneName: 'short' }));
}

for (const value of [
  ...['Europe/Berlin', ':Europe/Berlin', 'posix/Asia/Tokyo', 'right/Europe/Berlin', 'Asia/Kolkata', 'EST5EDT'],
  ...['JST-9', 'UTC+3', 'UTC0', 'Etc/GMT+3', 'UTC'],
  ...['', ':', 'europe/berlin', 'Nowhere/Atall', '/no/such/file', '/dev/null'],
]) {
  show(value, value);
}

/** A zone file with one kind of local time and no changes. */
function zoneFile(secondsAhead) {
  const block = Buffer.alloc(54);
  block.write('TZif2');
  block.writeUInt32BE(1, 36);
  block.writeUInt32BE(4, 40);
  block.writeInt32BE(secondsAhead, 44);
  block.write('ABC', 50);
  return Buffer.concat([block, block, Buffer.from('\n\n')]);
}

// Node does not take a path with digits in it for a file, so the path goes through the working directory.
const folder = mkdtempSync(`${tmpdir()}/zone-`);
process.chdir(folder);
writeFileSync('east', zoneFile(5.5 * 3600));
writeFileSync('west', zoneFile(-7 * 3600));
writeFileSync('broken', 'TZif2 and no more');
show('file', '/proc/self/cwd/east');
show(':file', ':/proc/self/cwd/west');
show('broken file', '/proc/self/cwd/broken');
rmSync(folder, { recursive: true });
