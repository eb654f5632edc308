// The enum moves the lines, so a debugger needs the source map.
enum Size {
  Small = 1,
  Large = 3,
}

const priceOf = (size: Size): Promise<number> => new Promise((resolve) => setTimeout(resolve, 10, size * 7));

async function order(size: Size): Promise<void> {
  let count: number = 2;
  const price: number = await priceOf(size);
  console.log(`total ${count * price}`);
}

order(Size.Large);
