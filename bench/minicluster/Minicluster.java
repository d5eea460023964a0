import java.io.File;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** Starts one DataNode and two NodeManagers in this JVM, and ends as soon as they are ready. */
public final class Minicluster {
  public static void main(String[] args) throws Exception {
    YarnConfiguration configuration = new YarnConfiguration();
    new MiniDFSCluster.Builder(configuration, new File("hdfs")).numDataNodes(1).build().waitActive();
    MiniYARNCluster yarn = new MiniYARNCluster("bench", 2, 1, 1);
    yarn.init(configuration);
    yarn.start();
    Runtime.getRuntime().halt(yarn.waitForNodeManagersToConnect(60_000) ? 0 : 1);
  }
}
