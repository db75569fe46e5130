"use strict";

/**
 * The path of a file in the package that holds this platform's compiled parts.
 * @param {string} name
 */
module.exports = function nativeFile(name) {
  const platform = `shellscope-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${platform}/${name}`);
  } catch (cause) {
    const advice = "It exists for Linux and macOS on x64 and arm64, as an optional dependency.";
    throw new Error(`shellscope needs the package ${platform}, which is not installed. ${advice}`, { cause });
  }
};
