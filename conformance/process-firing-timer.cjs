// A timer is an active resource until its callback returns, and a rejection's wrapper reads as an ordinary error.
const timeouts = () => process.getActiveResourcesInfo().filter((name) => name === 'Timeout').length;

const timer = setTimeout(() => {
  console.log('firing', timeouts());
  timer.refresh();
  console.log('refreshed', timeouts());
  clearTimeout(timer);
  console.log('cleared', timeouts());
  Promise.reject(7);
});
process.on('uncaughtException', (error) => console.log(error.code, String(error).split(':')[0]));
