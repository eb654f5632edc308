// Computes for a few milliseconds in each of very many requests.
import { Controller, Get, Inject, Injectable, Param } from '@nestjs/common';
import { db, redis, serve } from './nest';

@Injectable()
class QuotesService {
  private readonly base = db.query('select avg(price) from products');

  async quote(id: number) {
    const price = this.simulateRisk(Number((await this.base).rows[0].avg) + id);
    redis.set(`quote:${id}`, price);
    return price;
  }

  private simulateRisk(price: number): number {
    let state = 1;
    for (let step = 0; step < 120_000; step++) {
      state = (state * 48271) % 2147483647;
      price += state / 2147483647 - 0.5;
    }
    return price;
  }
}

@Controller('quotes')
class QuotesController {
  constructor(@Inject(QuotesService) private readonly service: QuotesService) {}

  @Get(':id')
  async show(@Param('id') id: string) {
    return { id, result: await this.service.quote(Number(id)) };
  }
}

serve(QuotesController, QuotesService);
