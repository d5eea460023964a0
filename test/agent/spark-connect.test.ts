import * as status from '../../src/agent/daemon/status';
import * as output from '../../src/agent/output';
import { awaitSparkConnect } from '../../src/agent/spark-connect';

let now = performance.now();

/** Waits for a server whose container is silent for each of these times, in milliseconds, and then says that it is up. */
function awaitAfter(silences: number[]): Promise<void> {
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  jest.spyOn(output, 'say').mockImplementation(() => {});
  jest.spyOn(status, 'statusOf').mockImplementation(async () => {
    if (silences.length === 0) return { state: 'started', lastLines: [], outOfMemoryKills: 0 };
    now += silences.shift()!;
    return undefined;
  });
  return awaitSparkConnect({ command: 'await-spark-connect', hostname: 'connect', container: 'connect' });
}

test("a pause while Spark Connect's container boots is not taken for its death", async () => {
  await awaitAfter([180_000]);
  expect(output.say).toHaveBeenCalledWith('Spark Connect is up.');
});

test('a container that stays silent while the cluster runs has stopped', async () => {
  await expect(awaitAfter(Array(8).fill(3000))).rejects.toMatchObject({
    diagnosis: { cause: 'The Spark Connect server stopped.' },
  });
});
