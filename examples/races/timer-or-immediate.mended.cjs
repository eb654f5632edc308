// The second step is scheduled by the first.
let settings;
setTimeout(() => {
  settings = { port: 80 };
  setImmediate(() => console.log(settings.port));
});
