<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="benchmarks" rng-seed="419933493" xml-format-version="3" catch2-version="3.16.0">
  <TestCase name="no benchmark" filename="benchmarks.cpp" line="47">
    <OverallResult success="true" skips="0"/>
  </TestCase>
  <TestCase name="throws" filename="benchmarks.cpp" line="41">
    <BenchmarkResults name="at once">
      <failed message="no device"/>
    </BenchmarkResults>
    <Exception filename="benchmarks.cpp" line="41">
      no device
    </Exception>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <TestCase name="sleep" filename="benchmarks.cpp" line="23">
    <BenchmarkResults name="2 ms" samples="5" resamples="100000" iterations="1" clockResolution="51.4275" estimatedDuration="1.05151e+07">
      <!-- All values in nano seconds -->
      <mean value="2.10323e+06" lowerBound="2.10045e+06" upperBound="2.10755e+06" ci="0.95"/>
      <standardDeviation value="3999.07" lowerBound="1372.04" upperBound="5473.63" ci="0.95"/>
      <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="1" highSevere="0"/>
    </BenchmarkResults>
    <Section name="long &lt;&amp;>" filename="benchmarks.cpp" line="27">
      <BenchmarkResults name="20 ms" samples="5" resamples="100000" iterations="1" clockResolution="51.4275" estimatedDuration="1.00498e+08">
        <!-- All values in nano seconds -->
        <mean value="2.01003e+07" lowerBound="2.00951e+07" upperBound="2.01072e+07" ci="0.95"/>
        <standardDeviation value="6812.58" lowerBound="3801.61" upperBound="9695.08" ci="0.95"/>
        <outliers variance="0.16" lowMild="0" lowSevere="0" highMild="0" highSevere="0"/>
      </BenchmarkResults>
      <OverallResults successes="0" failures="0" expectedFailures="0" skipped="false"/>
    </Section>
    <OverallResult success="true" skips="0"/>
  </TestCase>
  <TestCase name="wrong" filename="benchmarks.cpp" line="34">
    <BenchmarkResults name="sum" samples="5" resamples="100000" iterations="1" clockResolution="51.4275" estimatedDuration="5.47729e+06">
      <!-- All values in nano seconds -->
      <mean value="1.431e+06" lowerBound="1.08296e+06" upperBound="2.4669e+06" ci="0.95"/>
      <standardDeviation value="690728" lowerBound="4603.57" upperBound="850969" ci="0.95"/>
      <outliers variance="0.791416" lowMild="0" lowSevere="0" highMild="0" highSevere="1"/>
    </BenchmarkResults>
    <Expression success="false" type="CHECK" filename="benchmarks.cpp" line="38">
      <Original>
        2 + 2 == 5
      </Original>
      <Expanded>
        4 == 5
      </Expanded>
    </Expression>
    <OverallResult success="false" skips="0"/>
  </TestCase>
  <OverallResults successes="1" failures="2" expectedFailures="0" skips="0"/>
  <OverallResultsCases successes="2" failures="2" expectedFailures="0" skips="0"/>
</Catch2TestRun>
