<project name="shop" default="report">
  <macrodef name="record-as">
    <attribute name="file"/>
    <attribute name="text"/>
    <sequential>
      <echo file="${products}/@{file}" message="@{text}"/>
    </sequential>
  </macrodef>

  <target name="compile">
    <delete dir="${products}/classes"/>
    <mkdir dir="${products}/classes"/>
    <javac srcdir="../maven/src/main/java" destdir="${products}/classes" includeantruntime="false"/>
  </target>

  <target name="package" depends="compile">
    <zip destfile="${work}/shop.jar" basedir="${products}/classes"/>
    <unzip src="${work}/shop.jar" dest="${products}/unpacked"/>
  </target>

  <target name="report" depends="package">
    <java classname="shop.Basket" classpath="${work}/shop.jar" outputproperty="total" failonerror="true"/>
    <checksum file="${products}/classes/shop/Basket.class" algorithm="SHA-256" property="digest"/>
    <record-as file="report" text="${total} ${digest}"/>
  </target>
</project>
