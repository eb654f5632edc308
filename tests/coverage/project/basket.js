class Basket {
  #items = [];

  add(name, price, count = 1) {
    if (price < 0) throw new RangeError('A price cannot be negative');
    this.#items.push({ name, price, count });
    return this;
  }

  total(coupon) {
    let sum = 0;
    for (const { price, count } of this.#items) {
      if (count === 0) continue;
      sum += price * count;
    }
    return sum - (coupon?.amount ?? 0);
  }

  describe() {
    return this.#items.map(({ name, count }) => (count > 1 ? `${count} ${name}s` : name)).join(', ');
  }
}

async function shipping(country) {
  switch (await country) {
    case 'home':
      return 0;
    case 'near':
      return 5;
    default:
      return 20;
  }
}

module.exports = { Basket, shipping };
