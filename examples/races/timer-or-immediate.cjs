// From the main script, nothing says whether a timer of 0 ms or an immediate runs first.
let settings;
setTimeout(() => {
  settings = { port: 80 };
});
setImmediate(() => console.log(settings.port));
