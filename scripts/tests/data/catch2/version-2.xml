<?xml version="1.0" encoding="UTF-8"?>
<Catch name="benchmarks">
  <Group name="benchmarks">
    <TestCase name="sleep" filename="benchmarks.cpp" line="23">
      <BenchmarkResults name="2 ms" samples="5" resamples="100000" iterations="1" clockResolution="94.4092" estimatedDuration="1.5161e+07">
        <!--All values in nano seconds-->
        <mean value="2.58373e+06" lowerBound="2.08602e+06" upperBound="4.04676e+06" ci="0.95"/>
        <standardDeviation value="976513" lowerBound="9077.88" upperBound="1.20782e+06" ci="0.95"/>
        <outliers variance="0.785999" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
      </BenchmarkResults>
      <Section name="long &lt;&amp;>" filename="benchmarks.cpp" line="27">
        <BenchmarkResults name="20 ms" samples="5" resamples="100000" iterations="1" clockResolution="94.4092" estimatedDuration="1.16729e+08">
          <!--All values in nano seconds-->
          <mean value="2.15061e+07" lowerBound="2.00815e+07" upperBound="2.30697e+07" ci="0.95"/>
          <standardDeviation value="1.75756e+06" lowerBound="1.28707e+06" upperBound="1.91593e+06" ci="0.95"/>
          <outliers variance="0.181284" lowMild="0" lowSevere="0" highMild="0" highSevere="0"/>
        </BenchmarkResults>
        <OverallResults successes="0" failures="0" expectedFailures="0"/>
      </Section>
      <OverallResult success="true"/>
    </TestCase>
    <TestCase name="wrong" filename="benchmarks.cpp" line="34">
      <BenchmarkResults name="sum" samples="5" resamples="100000" iterations="1" clockResolution="94.4092" estimatedDuration="8.10184e+06">
        <!--All values in nano seconds-->
        <mean value="1.4349e+06" lowerBound="1.08611e+06" upperBound="2.47634e+06" ci="0.95"/>
        <standardDeviation value="694595" lowerBound="1286" upperBound="852520" ci="0.95"/>
        <outliers variance="0.791465" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
      </BenchmarkResults>
      <Expression success="false" type="CHECK" filename="benchmarks.cpp" line="38">
        <Original>
          2 + 2 == 5
        </Original>
        <Expanded>
          4 == 5
        </Expanded>
      </Expression>
      <OverallResult success="false"/>
    </TestCase>
    <TestCase name="throws" filename="benchmarks.cpp" line="41">
      <BenchmarkResults name="at once">
        <failed message="no device"/>
      </BenchmarkResults>
      <OverallResult success="true"/>
    </TestCase>
    <TestCase name="no benchmark" filename="benchmarks.cpp" line="47">
      <OverallResult success="true"/>
    </TestCase>
    <OverallResults successes="1" failures="1" expectedFailures="0"/>
    <OverallResultsCases successes="3" failures="1" expectedFailures="0"/>
  </Group>
  <OverallResults successes="1" failures="1" expectedFailures="0"/>
  <OverallResultsCases successes="3" failures="1" expectedFailures="0"/>
</Catch>
