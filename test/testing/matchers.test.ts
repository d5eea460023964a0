import '../../examples/forecast/nightly.test';
import { Capacity, CapacityScheduler, Forecaster, Size, SparkApplication } from '../../src';
import { forecastMatchers } from '../../src/testing';

expect.extend(forecastMatchers);

const scheduler = new CapacityScheduler();
scheduler.addQueue('default', { capacity: Capacity.percent(25), userLimitFactor: 2 });
scheduler.addQueue('other', { capacity: Capacity.percent(75) });
const cluster = new Forecaster({ scheduler, nodes: [{ count: 4, memory: Size.gibibytes(16), vcores: 8 }] });
const job = (args: string) =>
  SparkApplication.fromCommand(`spark-submit --deploy-mode cluster ${args} jobs/nightly.py`);

test('a job that falls short fails with the limit and the fixes', () => {
  expect(() => expect(job('--num-executors 40')).toGetItsExecutors(cluster)).toThrow(
    /^Expected nightly\.py to get its executors\.\n\n.* 16 of 40 executors.*user limit.*Fix: .*user-limit-factor/s,
  );
});

test('atLeast and guaranteed state what is enough', () => {
  const large = job('--num-executors 40');
  expect(large).toGetItsExecutors(cluster, { atLeast: 16, guaranteed: 7 });
  expect(large).not.toGetItsExecutors(cluster, { atLeast: 17 });
  expect(() => expect(large).toGetItsExecutors(cluster, { atLeast: 1, guaranteed: 8 })).toThrow(
    'Executors within the guarantee: 7',
  );
});

test('a job that does not run never passes', () => {
  expect(job('--queue absent')).not.toGetItsExecutors(cluster, { atLeast: 0 });
});

test('a job that passes fails the negation', () => {
  expect(() => expect({ application: job('') }).not.toGetItsExecutors(cluster)).toThrow('not to get its executors');
});

test('an outcome that cannot be told fails either way', () => {
  const gpu = job('--conf spark.executor.resource.gpu.amount=1');
  expect(() => expect(gpu).toGetItsExecutors(cluster)).toThrow('gpu');
  expect(() => expect(gpu).not.toGetItsExecutors(cluster)).toThrow('gpu');
});

test('anything but a job is refused', () => {
  expect(() => expect(undefined).not.toGetItsExecutors(cluster)).toThrow('with a SparkApplication or a SparkJob');
});
