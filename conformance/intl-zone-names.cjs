// A zone's aliases resolve to one name, and what it is called depends on the locale and the style.
for (const timeZone of ['US/Pacific', 'asia/kolkata', 'EST5EDT', 'PST', 'Etc/GMT', '-00', 'Factory']) {
  try {
    console.log(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  } catch (error) {
    console.log(error.name);
  }
}

const styles = ['short', 'long', 'shortOffset', 'longOffset', 'shortGeneric', 'longGeneric'];
function show(locale, timeZone, date) {
  const texts = styles.map((timeZoneName) => date.toLocaleTimeString(locale, { timeZone, timeZoneName }));
  console.log(texts.join(' | '));
}

const summer = new Date(Date.UTC(2023, 6, 4, 12));
for (const locale of ['en', 'en-GB', 'fr', 'fi']) {
  for (const timeZone of ['UTC', 'Europe/Berlin', 'America/Los_Angeles', 'Asia/Kolkata', '-03:30'])
    show(locale, timeZone, summer);
}
show('en', 'Pacific/Honolulu', summer);
show('en-GB', 'Pacific/Honolulu', summer);
console.log(new Date(-3e12).toLocaleString('en', { timeZone: 'America/New_York', timeZoneName: 'short' }));
