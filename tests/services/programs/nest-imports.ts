// Works through a long list with awaits that never reach the loop.
import { Controller, Get, Inject, Injectable, Param } from '@nestjs/common';
import { db, redis, serve } from './nest';

@Injectable()
class ImportsService {
  async run(id: number) {
    const { rows } = await db.query('select price from products where id = $1', [id]);
    const total = await this.applyRows(Array(400_000).fill(rows[0].price));
    await redis.set(`import:${id}`, total);
    return total;
  }

  private async applyRows(prices: number[]): Promise<number> {
    let total = 0;
    for (const price of prices) total += await Promise.resolve(price);
    return total;
  }
}

@Controller('imports')
class ImportsController {
  constructor(@Inject(ImportsService) private readonly service: ImportsService) {}

  @Get(':id')
  async show(@Param('id') id: string) {
    return { id, result: await this.service.run(Number(id)) };
  }
}

serve(ImportsController, ImportsService);
