variable "zones" {
  type    = list(string)
  default = ["eu-west-2a", "eu-west-2b", "eu-west-2c"]

  validation {
    condition     = length(var.zones) >= 2
    error_message = "At least two zones are needed."
  }
}

locals {
  vpc_id     = aws_vpc.main.id
  network_id = local.vpc_id
  ports      = { https = 443, ssh = 22 }
}

resource "aws_vpc" "main" {
  cidr_block           = "10.20.0.0/16"
  enable_dns_hostnames = true

  lifecycle {
    postcondition {
      condition     = self.enable_dns_hostnames
      error_message = "The VPC must resolve host names."
    }
  }
}

resource "aws_internet_gateway" "this" {
  vpc_id = local.network_id
}

resource "aws_subnet" "public" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.main.id
  availability_zone = var.zones[count.index]
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "internet" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_route_table_association" "public" {
  count          = length(var.zones)
  subnet_id      = aws_subnet.public[count.index].id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat" {
  count      = 2
  domain     = "vpc"
  depends_on = [aws_internet_gateway.this]
}

resource "aws_nat_gateway" "this" {
  count         = 2
  allocation_id = aws_eip.nat[count.index].id
  subnet_id     = element(aws_subnet.public[*].id, count.index)
  depends_on    = [aws_internet_gateway.this, aws_eip.nat]
}

module "private" {
  source = "./modules/tier"
  name   = "private"
  vpc_id = local.vpc_id
  subnets = {
    "eu-west-2a" = { cidr = "10.20.10.0/24", nat_gateway_id = aws_nat_gateway.this[0].id }
    "eu-west-2b" = { cidr = "10.20.12.0/24", nat_gateway_id = aws_nat_gateway.this[1].id }
  }
}

resource "aws_security_group" "bastion" {
  name   = "bastion"
  vpc_id = local.vpc_id

  dynamic "ingress" {
    for_each = local.ports
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = [for ip in aws_eip.nat[*].public_ip : "${ip}/32"]
    }
  }
}

resource "aws_cloudwatch_log_group" "flow_logs" {
  name = "flow-logs"
  tags = { VpcId = aws_vpc.main.id }
}

resource "aws_ssm_parameter" "cidr" {
  name           = "/network/cidr"
  type           = "String"
  insecure_value = aws_vpc.main.cidr_block

  lifecycle {
    precondition {
      condition     = aws_route_table.public.vpc_id != ""
      error_message = "The public route table must belong to a VPC."
    }
  }
}

output "vpc_id" {
  value = local.vpc_id
}

output "public_subnet_ids" {
  value = aws_subnet.public[*].id
}

output "private_subnet_ids" {
  value = module.private.subnet_ids

  precondition {
    condition     = length(module.private.subnet_ids) > 1
    error_message = "Private subnets must span zones."
  }
}
