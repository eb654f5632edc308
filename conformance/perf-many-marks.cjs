// A long timeline stays in order, and is searched and cleared by name.
const COUNT = 30_000;
for (let index = 0; index < COUNT; index++) performance.mark(`step ${index % 10_000}`, { startTime: COUNT - index });
performance.mark('plain');
performance.mark('null options', null);
performance.measure('step 7', { start: 15_000, end: 'step 0' });

const show = (entries) => console.log(entries.map((entry) => `${entry.entryType} ${entry.startTime}`).join());
show(performance.getEntriesByName('step 7'));
show(performance.getEntriesByName('step 7', 'measure'));
show(performance.getEntriesByName('step 7', 'constructor'));
console.log(performance.getEntriesByName('plain')[0].detail, performance.getEntriesByName('null options')[0].detail);

// The lists are copies.
performance.getEntriesByType('mark').length = 0;
performance.clearMarks('step 7');
console.log(performance.getEntriesByType('mark').length, performance.getEntries().length);
performance.clearMarks();
show(performance.getEntries());
