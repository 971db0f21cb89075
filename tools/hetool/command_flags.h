#pragma once

#include <CLI/CLI.hpp>

#include "commands.h"

/// The flags of each subcommand. Parsing fills in the arguments, which have to outlive the parser.
namespace hetool::cli {

constexpr const char* kOwnGroup = "Own";
constexpr const char* kCommonGroup = "Everywhere";
constexpr const char* kTableGroup = "Reading tables";
constexpr const char* kMethodGroup = "Methods";

void describe(CLI::App& app, SchemaArguments& arguments);
void describe(CLI::App& app, AskArguments& arguments);
void describe(CLI::App& app, ParamgenArguments& arguments);
void describe(CLI::App& app, EstimateArguments& arguments);
void describe(CLI::App& app, KeygenArguments& arguments);
void describe(CLI::App& app, CombineArguments& arguments);
void describe(CLI::App& app, EncryptArguments& arguments);
void describe(CLI::App& app, EvalArguments& arguments);
void describe(CLI::App& app, ApproveArguments& arguments);
void describe(CLI::App& app, DecryptArguments& arguments);
void describe(CLI::App& app, MergeArguments& arguments);
void describe(CLI::App& app, InspectArguments& arguments);
void describe(CLI::App& app, BenchArguments& arguments);
void add_common_options(CLI::App& app, CommonArguments& common);

}  // namespace hetool::cli
