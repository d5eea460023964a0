import { factsOfModel } from '../differential/compare';
import { HADOOP_RELEASES } from '../differential/oracle';
import { casesOn } from '../differential/settled';

describe.each(HADOOP_RELEASES)('on Hadoop %s', (release) => {
  test.each(casesOn(release))('$rule', ({ given, expected }) => {
    expect(factsOfModel(given).facts).toMatchObject(expected);
  });
});
