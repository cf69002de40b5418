#pragma once

#include "device/archive.h"
#include "device/session.h"
#include "support/fields.h"

/// How the descriptions of drivers are written, for messages and for the doctor's cache.
namespace lockstep::device {

LOCKSTEP_FIELDS(Driver, kind, name, library, origin)
LOCKSTEP_FIELDS(Version, major, minor)
LOCKSTEP_FIELDS(DeviceInfo, api, type, platform, name, vendor, vendorId, driverVersion, libraryFile,
                version, languages, capability, extensions, features, globalBytes, localBytes,
                constantBytes, largestBufferBytes, largestGroup, computeUnits, isAvailable,
                hasCompiler, hasImages, hasSharedVirtualMemory, hasSubGroups)
LOCKSTEP_FIELDS(Fault, cause, stage, call, code, detail, output, blamesJob, blamesKernel)
LOCKSTEP_FIELDS(Footprint, files, variables, printed)

} // namespace lockstep::device
