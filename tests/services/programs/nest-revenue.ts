// Waits for one slow query.
import { Controller, Get, Inject, Injectable, Param } from '@nestjs/common';
import { db, redis, serve } from './nest';

@Injectable()
class RevenueService {
  async overview(id: number) {
    const currency = (await redis.get(`currency:${id}`)) ?? 'EUR';
    return { currency, total: await this.monthlyRevenue() };
  }

  private async monthlyRevenue(): Promise<number> {
    const { rows } = await db.query('select (select sum(quantity) from items) as total, pg_sleep(0.25)');
    return Number(rows[0].total);
  }
}

@Controller('revenue')
class RevenueController {
  constructor(@Inject(RevenueService) private readonly service: RevenueService) {}

  @Get(':id')
  async show(@Param('id') id: string) {
    return { id, result: await this.service.overview(Number(id)) };
  }
}

serve(RevenueController, RevenueService);
