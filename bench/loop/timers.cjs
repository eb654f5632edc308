// Half a million live timers: half are cleared, half fire.
let fired = 0;
const fire = () => {
  fired++;
};
const timers = [];
for (let i = 0; i < 5e5; i++) timers.push(setTimeout(fire, 1 + (i % 20)));
for (let i = 0; i < 5e5; i += 2) clearTimeout(timers[i]);
process.on('exit', () => console.log(fired));
