import { awakeTime } from '../../src/agent/waiting';

test('the clock of every wait counts the time that passes, and hardly any of a pause', () => {
  jest.useFakeTimers({ doNotFake: ['performance'] });
  let now = performance.now();
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  const start = awakeTime();
  for (let second = 0; second < 60; second++) {
    now += 1000;
    jest.advanceTimersByTime(1000);
  }
  expect(awakeTime() - start).toBeCloseTo(60_000);
  now += 180_000;
  expect(awakeTime() - start).toBeCloseTo(64_000);
});
