set(VITRO_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "A JDK 17, for its JNI headers")
