// Two million awaits of a settled value.
(async () => {
  let sum = 0;
  for (let i = 0; i < 2e6; i++) sum += await 1;
  console.log(sum);
})();
